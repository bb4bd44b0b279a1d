#!/bin/bash
# Runs a job through a real nginx on loopback, and checks that no one gets in without a token. Then
# checks that curl can verify a coordinator's own certificate by name, as Prometheus does.
# Needs nginx, openssl and curl.
# shellcheck source=deploy/drills/common.sh
source "$(dirname "$0")/common.sh"
unset HTTPS_PROXY https_proxy ALL_PROXY all_proxy
export XDG_STATE_HOME=$work/state
url=https://localhost:18443

refused() {
    local code=0
    "$LEAPCOUNT" "$@" 2>/dev/null || code=$?
    [ "$code" -eq 78 ] || { echo "leapcount $* ended with $code, and not with 78" >&2; return 1; }
}
answers() { [ "$(curl --silent --output /dev/null --write-out '%{http_code}' "${@:2}")" = "$1" ]; }

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem 2>/dev/null
{
    echo "pid nginx.pid; daemon off; events {} http { access_log off;"
    printf '%s_temp_path .;\n' client_body proxy fastcgi uwsgi scgi
    sed "s|/etc/leapcount|$work|; s|listen 443|listen 127.0.0.1:18443|; s|:7100|:17100|" "$deploy/nginx/leapcount.conf"
    echo "}"
} >nginx.conf
nginx -p "$work" -c nginx.conf -e nginx.log &
started+=($!)
"$LEAPCOUNT" coordinator 6x6 --method dfs --unit-nodes 100000 --db db --listen 127.0.0.1:17100 --public-url $url >/dev/null 2>&1 &
started+=($!)
eventually answers 401 --cacert fullchain.pem $url/metrics

at=(--coordinator "$url" --ca-cert fullchain.pem)
refused job cancel 1 "${at[@]}"
refused worker "${at[@]}"
refused job cancel 1 "${at[@]}" --token-file db/access/join-token
answers 200 --cacert fullchain.pem --header "authorization: bearer $(cat db/access/join-token)" $url/metrics
"$LEAPCOUNT" worker "${at[@]}" --token-file db/access/join-token --exit-when-done >/dev/null 2>&1
"$LEAPCOUNT" backup "${at[@]}" --token-file db/access/operator-token --out backup >/dev/null
"$LEAPCOUNT" restore backup --db restored >/dev/null
[[ $("$LEAPCOUNT" status --db restored) == *"8,250,272 (exact)"* ]]
echo "nginx: no one got in without a token, and a worker with one counted 6x6"

"$LEAPCOUNT" coordinator --db restored --secure --listen 127.0.0.1:17101 --public-url https://counts.example:17101 >/dev/null 2>&1 &
started+=($!)
eventually answers 200 --resolve counts.example:17101:127.0.0.1 --cacert restored/access/certificate.pem \
    --oauth2-bearer "$(cat db/access/join-token)" https://counts.example:17101/metrics
echo "curl: the coordinator's own certificate is valid for its public name"
